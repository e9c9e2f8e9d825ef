"""Once installed mcp<2."""

import os

os.system("pip install 'mcp<2'")  #~ unread-requirements
print("or try: pip install 'mcp<2'")  #~ unread-requirements
