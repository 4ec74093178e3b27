/// Puts points on a stair.
/// @lists emit

void main() {
    P = vec3(birthNumber);
}
