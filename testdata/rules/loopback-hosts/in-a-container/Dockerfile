FROM python:3.12
CMD uvicorn server:app --host 0.0.0.0
