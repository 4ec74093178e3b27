// Tolerance: 2e-7
#if SIZE == 2
show(packUnorm2x16(a * 0.37));
show(packSnorm2x16(a * 0.37));
show(packHalf2x16(a));
show(packHalf2x16(a * 1024.0));
show(packHalf2x16(a / 65536.0));
show(unpackUnorm2x16(u.x));
show(unpackSnorm2x16(u.x));
show(unpackHalf2x16(u.x));
show(unpackHalf2x16(v.x & 0x83ff83ffu) * 16777216.0);
#elif SIZE == 4
show(packUnorm4x8(a * 0.37));
show(packSnorm4x8(a * 0.37));
show(unpackUnorm4x8(u.x));
show(unpackSnorm4x8(u.x));
#endif
