from _mcp_compat import request_ctx  #~ incomplete-support-module
