import handlers
from app import tides

assert handlers.CHECKS
tides.run()
