/// Adds to an attribute of a grid at each particle's position, shared among the nearest cells.
/// @lists update
/// @key grid name The grid's system.
/// @key attribute name The grid's attribute to add to: a float or a vector.
/// @key value any What `rate` multiplies, such as Cd.rgb. It has the attribute's type, and is 1 if left out.
/// @tables deposit

/// How much each particle adds in a second.
/// @unit 1/s
uniform float rate = 1.0;

/// @result
uniform sampler3D target;

/// @result
uniform vec4 amount;

void main() {
    deposit(target, P, rate * dt * amount);
}
