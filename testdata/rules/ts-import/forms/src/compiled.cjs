const types_1 = require("@modelcontextprotocol/sdk/types.js"); //~ ts-import

/** @param {import("@modelcontextprotocol/sdk/server/mcp.js").McpServer} server */ //~ ts-import
exports.check = (server, body) => (0, types_1.isJSONRPCError)(body) || types_1.ToolSchema.parse(body);
