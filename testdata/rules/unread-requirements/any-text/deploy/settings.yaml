note: we stayed on mcp<2 for a year  #~ unread-requirements
packages:
  - mcp==1.9.4  #~ unread-requirements
  - tides-mcp==1.0
