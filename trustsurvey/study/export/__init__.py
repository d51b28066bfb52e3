"""A study's data with pseudonyms. The codebook is the list of columns that may leave."""
