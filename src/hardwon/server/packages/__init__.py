"""Cutting, signing and rolling out packages. The format is in `hardwon.team`."""
