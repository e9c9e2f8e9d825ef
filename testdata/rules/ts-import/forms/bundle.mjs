export const external = ["@modelcontextprotocol/sdk"]; //~ ts-import
