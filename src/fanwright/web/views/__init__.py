"""What each page asks for. A view knows neither HTTP nor the browser."""
