"""`wordspace mark`: a page on which a person marks the answers that no check can."""
