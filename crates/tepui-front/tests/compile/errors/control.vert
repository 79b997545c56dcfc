#version 450
layout(location = 0) in int choice;
int ping(int n);
int pong(int n) { return ping(n); }
int ping(int n) { return pong(n); }
void missing();
void main()
{
    break;
    discard;
    switch (choice) {
        missing();
    case 1:
    case 1:
    case choice:
        continue;
    default:
        if (true) { case 2: ; }
    }
    for (int i = 0; i < 2; i++) { int i; }
    return 1;
}
