#version 450
float twice;
int twice;
const float empty;
void nothing;
float gl_Mine;
float sized[0], open[2][];
struct Repeats { int member; float member; };
float length(float x);
int length(float x) { return 0; }
void main() {}
void main() { uniform float local; }
float silent() {}
