export default function (host) {
  host.tool("depth", "Measures", () => ({ content: [] })); //~ ts-register-call
}
