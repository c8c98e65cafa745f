# A negative status expects death by that signal. No exit status would satisfy it.
# EXIT: -15
kill -TERM $$
