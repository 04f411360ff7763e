"""Labels the people of one conversation together, after Laskowski, Ostendorf and Schultz (2008)."""
