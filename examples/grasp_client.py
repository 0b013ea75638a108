"""Ask sceneKeeper where an object is: python grasp_client.py mug"""

import sys

import yarp


def numbers(reply: yarp.Bottle, key: str) -> list[float]:
    values = reply.find(key).asList()
    return [values.get(i).asFloat64() for i in range(values.size())]


yarp.Network.init()
port, request, reply = yarp.RpcClient(), yarp.Bottle(), yarp.Bottle()
port.open("...")
yarp.Network.connect(port.getName(), "/sceneKeeper/rpc")
request.addString("find")
request.addString(sys.argv[1])
port.write(request, reply)
port.close()

if reply.get(0).asString() != "ack":
    sys.exit(reply.get(1).asString() or "sceneKeeper is not running")
# An arm must reach only for what is in sight now, and placed in the robot's own frame.
if not reply.find("seen").asInt32() or reply.find("frame").asString() != "root":
    sys.exit("it is out of sight, or the head's pose is unknown")
centre, size = numbers(reply, "centre_m"), numbers(reply, "size_m")
print("centre {:.3f} {:.3f} {:.3f}".format(*centre))
print("narrow axis {:.2f} {:.2f} {:.2f}".format(*numbers(reply, "axes")[3:6]))
print(f"grip {size[1]:.3f} m wide, from {len(numbers(reply, 'points_m')) // 3} points")
