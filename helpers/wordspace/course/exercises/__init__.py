"""The checker that exercise notebooks import by this name."""

# Of an exercise notebook's metadata and of the checks packed into it. Format 2 added parts,
# forbidden names and written answers. Format 3 added choices, numbers and shapes, exams, each
# student's own values, and the forms of results.
FORMAT = 3
