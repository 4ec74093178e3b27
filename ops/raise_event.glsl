/// Raises an event for each point that meets a condition, for a sub-emitter or the host.
/// @lists init update

/// The condition, as an expression. It raises the event in every substep that it holds.
uniform bool when;

/// What a sub-emitter's `event` and the host know it by.
/// @fixed @min 0 @max 31
uniform uint number = 0u;

void main() {
    if (when)
        raiseEvent(number);
}
