"""rlm/rename: a plan, worded as a reply and written as a patch."""
