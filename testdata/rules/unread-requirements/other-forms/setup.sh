SDK="mcp[cli]>=1.9,<2"  #~ unread-requirements
STANDALONE="rich fastmcp<3"  #~ unread-requirements
OTHERS="tides-mcp==1.0 mcp=1 mcp>=1.2"
# mcp<2
pip install "mcp<2" $SDK $STANDALONE $OTHERS
