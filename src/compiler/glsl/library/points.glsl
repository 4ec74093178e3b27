// What a kernel can ask of the engine.

// In [0, 1), and new for each call, point and substep.
float random();

// Removes the point at the end of the substep.
void kill();

// Sends the host an event for this point, with a number from 0 to 31.
void raiseEvent(uint number);

// fract(time * rate), and as precise after a hundred hours as at the start. In a loop, the rate
// is the nearest that closes it.
float phase(float rate);

// The length of the scene's loop, or 0.
float loopSeconds();

// False in a lane that is masked off, so that a costly call can skip it.
bool _isRunning();
