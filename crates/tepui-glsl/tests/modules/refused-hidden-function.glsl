// error: an interface name that hides the built-in function `floor` is not supported
