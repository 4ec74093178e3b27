// Tolerance: 5e-4, which is how far Mesa's own are from the true values.
show(asin(a / 4.0));
show(acos(a / 4.0));
