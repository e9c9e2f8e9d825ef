import app


@app.tides.tool()
def wind() -> None:  #~ shared-state
    app.asked.append("wind")


wind()
