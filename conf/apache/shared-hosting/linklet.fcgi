#!/bin/sh
# mod_fcgid starts this when requests come, and ends it when they stop.

# The folder that holds the program and linklet.conf. Keep it outside the web folders.
home=/home/you/linklet

exec "$home/linklet" --config "$home/linklet.conf" serve
