"""Where interactions come from. Every source gives a `FriendRecord`."""
