note: we stayed on mcp<2 for a year  #~ unread-requirements
packages:
  - mcp[cli,rich] >= 1.9, < 2  #~ unread-requirements
  - tides-mcp==1.0
