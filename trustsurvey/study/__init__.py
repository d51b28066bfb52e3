"""Running a study: its file, stored data, survey, jobs and export."""
