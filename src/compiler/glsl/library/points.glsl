// What a kernel can ask of the engine.

// In [0, 1), and new for each call, point and substep.
float random();

// Removes the point at the end of the substep.
void kill();

// Tells the host of this point, with a number from 0 to 31.
void raiseEvent(uint number);

// fract(time * rate), and as precise after a hundred hours as at the start.
float phase(float rate);

// False for a point that only goes along with its block, so that a costly call can pass it over.
bool _isRunning();
