from _mcp_compat import request_ctx, streamablehttp_client  #~ incomplete-support-module
