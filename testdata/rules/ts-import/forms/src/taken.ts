import { McpError } from '@modelcontextprotocol/sdk/types.js' //~ ts-import

export class ProtocolError extends McpError {}
