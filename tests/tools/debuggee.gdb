break Pause
run
finish
print machine
print keyed
print buffer
print guard
print $stance_state(graph, guard.brain)
print $stance_variables(graph, guard.brain)
stance-step
continue
finish
step
