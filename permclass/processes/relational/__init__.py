"""Fitting the priors to relational data."""
