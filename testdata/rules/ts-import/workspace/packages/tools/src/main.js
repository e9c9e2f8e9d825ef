export function addTools(host, about) {
  host.tool("depth", about, () => ({ content: [] }));
}
