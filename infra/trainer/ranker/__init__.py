"""Fits what recall has learnt. `npm run train:recall` writes the examples and runs this."""
