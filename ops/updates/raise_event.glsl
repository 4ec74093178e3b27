/// Raises an event for each particle that meets a condition, for a sub-emitter or the host.
/// @lists init update

/// The condition, as an expression. The event is raised in every substep in which it is true.
uniform bool when;

/// The event's number, as a sub-emitter's `event` names it and the host receives it.
/// @fixed @min 0 @max 31
uniform uint number = 0u;

void main() {
    if (when)
        raiseEvent(number);
}
