"""The same page as most people would write it: Flask, statsmodels and pyplot."""

import base64
import io

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from flask import Flask, request
from markupsafe import escape
from waitress import create_server

plt.switch_backend("agg")
app = Flask(__name__)
app.config["MAX_FORM_MEMORY_SIZE"] = None


@app.post("/linear")
def linear():
    x, y = (np.array([float(value) for value in request.form[name].split(",")]) for name in "xy")
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    grid = np.linspace(x.min(), x.max(), 40)
    band = fit.get_prediction(sm.add_constant(grid))
    figure, (top, bottom) = plt.subplots(2, figsize=(8, 6), height_ratios=[3, 1], sharex=True)
    top.plot(x, y, ".", grid, band.predicted_mean)
    top.fill_between(grid, *band.conf_int().T, alpha=0.2)
    bottom.plot(x, fit.resid, ".")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    plt.close(figure)
    lists = "".join(f"<textarea>{escape(request.form[name])}</textarea>" for name in "xy")
    figures = fit.params, fit.bse, fit.conf_int(), fit.pvalues, fit.rsquared, x.std(), y.std()
    source = base64.b64encode(image.getvalue()).decode()
    return f'{lists}<p>{figures}</p><img src="data:image/png;base64,{source}">'


if __name__ == "__main__":
    server = create_server(app, host="127.0.0.1", port=0, recv_bytes=2**18)
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()
