"""The review pages: the queue, the page view, and upload and select. `app.create_app` serves them."""
