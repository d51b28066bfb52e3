"""The pages. Views parse, call `trustsurvey.study`, and render."""
