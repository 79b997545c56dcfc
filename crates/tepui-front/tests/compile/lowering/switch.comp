#version 450
layout(binding = 0) buffer Data { int count; };
void main()
{
    for (;;) {
        switch (count) {
        case -1:
        case 0:
            int shared_by_cases = 1;
        case 1:
            count = shared_by_cases;
            continue;
        case 2:
            return;
        case 3:
            count++;
        }
    }
}
