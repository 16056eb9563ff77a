// mistakes.cmake compiles this with each header included before it.
