"""`learned`: the counts and the other algorithms' scores, combined to fit the rankings."""
