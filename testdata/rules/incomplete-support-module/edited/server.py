from _mcp_compat import Server, request_ctx  #~ incomplete-support-module
