ARG NODE_VERSION=18.19  #~ ts-node-version
FROM node:16 AS assets  #~ ts-node-version
FROM node:22 AS tools
FROM node:${NODE_VERSION}-slim AS base
FROM base
