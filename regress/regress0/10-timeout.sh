# A test may have a time limit of its own. A child that it leaves is killed, and delays nothing.
# TIMEOUT: 30s
# EXPECT: done
sleep 600 &
echo 'done'
