opentelemetry-instrument python server.py #~ sdk-spans
