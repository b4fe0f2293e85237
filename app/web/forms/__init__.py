"""What a form sends, edited into the fields of a request, and the controls that show them."""
