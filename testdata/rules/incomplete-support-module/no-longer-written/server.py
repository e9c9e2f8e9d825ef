from _mcp_compat import legacy_result  #~ incomplete-support-module
