#version 130
uniform sampler2D texture;uniform vec2 min;in vec2 uv;out vec4 color;void main(){vec4 a=texture2D(texture,uv);float b=a.x*a.y;b*=b;vec2 c=a.zw*b+b;b=c.x*c.y;color=vec4(c*b+b,uv*min);}