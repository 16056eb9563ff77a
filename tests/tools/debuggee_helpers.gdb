break Pause
run
frame function main
print hero
print door
print nullName
print stringName
print presses
print timer
print log
